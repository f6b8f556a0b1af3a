import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import unquote

import httpx
import pytest
from annif_client import AnnifClient
from playwright.sync_api import expect, sync_playwright
from support import command, cypher, written

from kb import Article

TEXT = "We gave inhaled budesonide to 40 children with asthma. Cough eased. CONCLUSION: Budesonide is safe in children."
TOKEN = "0123456789abcdef"

expect.set_options(timeout=30_000)


@contextmanager
def served(kb, **environment):
    with subprocess.Popen(
        command(kb, "serve", "--port", 0), stdout=subprocess.PIPE, env=os.environ | environment
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline().decode())[0]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def url(shared_kb):
    with served(shared_kb) as address:
        yield address


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        # No name but localhost resolves, so a page cannot reach the network even by mistake.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=[offline, "--disable-quic"])


@pytest.fixture
def page(chromium):
    page, errors, hosts = chromium.new_page(viewport={"width": 1400, "height": 900}), [], set()
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("requestfailed", lambda request: request.failure == "csp" or hosts.add(httpx.URL(request.url).host))
    yield page
    page.close()
    assert errors == []
    assert hosts <= {"localhost", "127.0.0.1", ""}


def test_paste_an_abstract(demo, url, page):
    page.goto(url)
    page.get_by_label("Title").fill("<img src=x onerror=alert(1)> A trial")
    page.get_by_label("Abstract").fill(TEXT)
    page.get_by_role("button", name="Suggest headings").click()
    page.locator("[data-heading=D019819] .name").click()
    expect(page.locator("mark:not(.word)")).to_have_text(["budesonide", "Budesonide"])
    expect(page.locator("h2")).to_have_text("<img src=x onerror=alert(1)> A trial")
    expect(page.locator(".role").last).to_have_text("conclusion")
    expect(page.get_by_label("Related articles")).to_contain_text("Shares:")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_file_and_the_error_states(demo, url, page, tmp_path):
    page.goto(url)
    page.get_by_role("button", name="Suggest headings").click()
    expect(page.get_by_role("alert")).to_contain_text("The text is empty")
    page.get_by_label("drop a file").set_input_files(written(tmp_path, "cut.ris", "TY  - JOUR\nTI  - A"))
    expect(page.get_by_role("alert")).to_contain_text("cut.ris, line 1")
    page.get_by_label("drop a file").set_input_files(written(tmp_path, "two.csv", "id,title\n1,Asthma\n2,Malaria"))
    page.get_by_label("2 records").select_option("Malaria")
    expect(page.locator("[data-heading=D008288]")).to_be_visible()


def test_heading_and_grid(demo, url, page):
    page.goto(url + "#heading")
    page.get_by_label("Find a heading").fill("bronchial asth")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Place in the tree")).to_contain_text("Lung Diseases")
    expect(page.locator("svg")).to_contain_text("Budesonide")
    link = page.get_by_role("link", name="Open in Neo4j Browser").get_attribute("href")
    assert cypher(demo, unquote(link.partition("&arg=")[2]))

    page.goto(url + "#grid?ids=demo-01+demo-02+demo-03")
    page.get_by_label("Asthma", exact=True).check()
    page.get_by_label("Budesonide", exact=True).check()
    expect(page.get_by_label("Search string")).to_have_value(
        re.compile(r'^\("Asthma"\[mh\] OR .*\) AND \("Budesonide"')
    )
    expect(page.get_by_label("PubMed search")).to_contain_text("It would miss 1 of 3Albuterol by spacer")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 4


def test_browser_plays_the_guide_in_our_style(demo, page):
    page.goto(demo.login().browser)
    page.get_by_test_id("password").fill(demo.login().password)
    page.get_by_test_id("connect").click()
    page.locator("pre.runnable").first.click()
    page.get_by_test_id("editor-Run").click()
    expect(page.locator("g.node", has_text="Asthma").locator("circle.b-outline")).to_have_attribute("fill", "#2F6FB5")


def test_annifs_client(demo, url):
    annif = AnnifClient(url + "v1/")
    assert annif.api_info["version"]
    assert annif.projects[0] == annif.get_project("mesh")
    results = annif.suggest("mesh", TEXT, limit=5, threshold=0.2)
    assert len(results) == 5
    assert ("http://id.nlm.nih.gov/mesh/D001249", "Asthma") in [(r["uri"], r["label"]) for r in results]
    batch = annif.suggest_batch("mesh", [{"document_id": "a", "text": TEXT}, {"text": ""}], limit=5)
    assert [(row["document_id"], len(row["results"])) for row in batch] == [("a", 5), (None, 0)]
    with pytest.raises(ValueError, match="not found"):
        annif.suggest("absent", TEXT)


def test_other_sites_and_large_requests_are_refused(demo, http):
    decision = {"article": "demo-01", "heading": "Rats", "decision": "accepted"}
    for headers in ({"Origin": "http://other.example"}, {"Host": "other.example"}, {"Sec-Fetch-Site": "cross-site"}):
        assert http.get("api/status", headers=headers).status_code == 403
        assert http.put("api/decision", json=decision, headers=headers).status_code == 403
        assert http.post("v1/projects/mesh/suggest", data={"text": "x"}, headers=headers).status_code == 403
    assert http.post("api/suggest", content=b" " * (10 * 2**20 + 1)).status_code == 413
    assert http.post("api/suggest", content=iter([b"{}"])).status_code == 411
    assert http.post("api/suggest", json={"abstract": "x" * 500_001}).status_code == 422
    assert http.get("api/status").json()["decisions"] == 0
    assert "/v1/projects/{project_id}/suggest-batch" in http.get("openapi.json").json()["paths"]


def test_a_token(demo, cli, page):
    assert "set MESHKB_TOKEN" in cli("serve", "--host", "0.0.0.0").err  # refused before it listens
    with served(demo, MESHKB_TOKEN=TOKEN) as url:
        assert httpx.get(url + "api/status", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert AnnifClient(url + "v1/").suggest("mesh", TEXT)
        page.goto(url)
        page.get_by_label("needs its token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Abstract")).to_be_visible()


def test_review_by_keyboard(demo_to_change, url, page):
    def decided():
        return {row["name"]: row["decision"] for row in demo_to_change.export("decisions")}

    def press(key, notice):
        page.keyboard.press(key)
        expect(page.locator("#notice")).to_have_text(notice)

    first, _, third, fourth = (heading["name"] for heading in demo_to_change.show("demo-01")["headings"][:4])
    page.goto(url + "#review?id=demo-01")
    expect(page.locator("h2")).to_contain_text("night-time")
    press("a", f"{first}: accepted")
    page.keyboard.press("ArrowDown")
    press("r", f"{third}: rejected")
    press("r", f"{fourth}: rejected")
    press("u", f"{fourth}: undecided")
    page.keyboard.press("/")
    page.keyboard.type("eyebr")
    press("Enter", "Eyebrows: accepted")
    assert decided() == {first: "accepted", third: "rejected", "Eyebrows": "accepted"}
    page.keyboard.press("n")
    expect(page.locator("h2")).not_to_contain_text("night-time")
    press("u", "Eyebrows: undecided")
    expect(page.locator("h2")).to_contain_text("night-time")
    assert decided() == {first: "accepted", third: "rejected"}


def test_clients_at_once_and_a_new_build_without_a_restart(demo_to_change, http):
    kb = demo_to_change
    kb.add([Article("=1+1 zorblat quux", pmid="5")])
    kb.add(Article(f"Zorblat quux {n}", indexing=["Eyebrows"]) for n in "abcdef")

    def client(number):
        for heading in ("Rats", "Mice", "Dogs"):
            for article in (f"demo-{number + 10}", "demo-01"):
                http.put(
                    "api/decision", json={"article": article, "heading": heading, "decision": "rejected"}
                ).raise_for_status()
            http.post("api/suggest", json={"title": TEXT}).raise_for_status()

    with ThreadPoolExecutor(8) as threads:
        done = threads.map(client, range(8))
        kb.build()
        list(done)
    assert kb.status()["decisions"] == 27
    assert "Eyebrows" in [
        h["name"] for h in http.post("api/suggest", json={"title": "Zorblat quux"}).json()["headings"][:3]
    ]
    assert ",'=1+1 zorblat" in http.post("api/grid.csv", json={"articles": ["5"]}).text
