"""Annif's REST API, as its OpenAPI file defines it, for the tools that already speak it."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from kb import (
    MAX_NAME,
    METHODS,
    MOST,
    DatabaseError,
    IndexedText,
    KnowledgeBase,
    MeshkbError,
    NotFoundError,
    plain_article,
)
from kb.web.routes import MAX_TEXT, Kb
from kb.web.suggesting import Asked, Suggester, Suggesting

PROJECTS = {"mesh" if method == "best" else f"mesh-{method}": method for method in METHODS}
MOST_DOCUMENTS = 32  # in a batch, as in Annif


def _problem(status: int, detail: str) -> Response:
    content = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JSONResponse(content, status, media_type="application/problem+json")


class ProblemRoute(APIRoute):
    """Annif's errors are problem+json, and it answers a request that is not valid with 400."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def answer_or_explain(request: Request) -> Response:
            try:
                return await answer(request)
            except RequestValidationError as error:
                faults = [f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()]
                return _problem(HTTPStatus.BAD_REQUEST, "; ".join(faults))
            except HTTPException as error:
                return _problem(error.status_code, error.detail)
            except (DatabaseError, NotFoundError) as error:  # no database, no build or no MeSH
                return _problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
            except (MeshkbError, UnicodeEncodeError) as error:
                return _problem(HTTPStatus.BAD_REQUEST, str(error))

        return answer_or_explain


router = APIRouter(prefix="/v1", tags=["Annif"], route_class=ProblemRoute)


class Vocabulary(BaseModel):
    vocab_id: str = "mesh"
    languages: list[str] = ["en"]
    size: int
    loaded: bool


class Project(BaseModel):
    project_id: str
    name: str
    language: str = "en"
    backend: dict[str, str]
    vocab: Vocabulary
    vocab_language: str = "en"
    is_trained: bool
    modification_time: str | None


class Options(BaseModel):
    limit: int = Field(10, ge=0, description=f"At most {MOST} come, however many are asked for")
    threshold: float = Field(0, ge=0, le=1)
    language: Literal["en", ""] = "en"


class SuggestForm(Options):
    text: str = Field("", max_length=MAX_TEXT, description="It must be sent, but may be empty")


class Document(BaseModel):
    text: str = Field(max_length=MAX_TEXT)
    document_id: str | None = None


class Documents(BaseModel):
    documents: list[Document] = Field(max_length=MOST_DOCUMENTS)


class Subject(BaseModel):
    uri: str = Field(max_length=MAX_NAME)


class IndexedDocument(BaseModel):
    text: str = Field("", max_length=MAX_TEXT)
    subjects: list[Subject] = []


class Result(BaseModel):
    uri: str
    label: str
    notation: str
    score: float


class DocumentResults(BaseModel):
    document_id: str | None
    results: list[Result]


def _method(project_id: str) -> str:
    if project_id not in PROJECTS:
        detail = f"Project {project_id!r} not found; there are: {', '.join(PROJECTS)}"
        raise HTTPException(HTTPStatus.NOT_FOUND, detail)
    return PROJECTS[project_id]


def _results(suggester: Suggester, project_id: str, texts: list[str], options: Options) -> list[list[Result]]:
    method = _method(project_id)
    if options.limit == 0:
        return [[] for _ in texts]
    found = suggester.subjects(Asked(method, min(options.limit, MOST)), list(map(plain_article, texts)))
    return [
        [
            Result(uri=uri, label=heading.name, notation=heading.id, score=min(heading.score, 1))
            for uri, heading in subjects
            if heading.score >= options.threshold
        ]
        for subjects in found
    ]


def _vocabulary(kb: KnowledgeBase) -> Vocabulary:
    headings = kb.counts()["headings"]
    return Vocabulary(size=headings, loaded=headings > 0)


def _projects(kb: KnowledgeBase) -> dict[str, Project]:
    vocabulary = _vocabulary(kb)
    last_build = kb.built_at()
    built = last_build.replace(" ", "T") if last_build else None
    return {
        project_id: Project(
            project_id=project_id,
            name=f"MeSH ({method})",
            backend={"backend_id": method},
            vocab=vocabulary,
            is_trained=vocabulary.loaded and built is not None,
            modification_time=built,
        )
        for project_id, method in PROJECTS.items()
    }


@router.get("/")
def info(request: Request) -> dict[str, str]:
    return {"title": "meshkb, answering Annif's REST API", "version": request.app.version}


@router.get("/vocabs")
def vocabularies(kb: Kb) -> dict[str, list[Vocabulary]]:
    return {"vocabs": [_vocabulary(kb)]}


@router.get("/projects")
def projects(kb: Kb) -> dict[str, list[Project]]:
    return {"projects": list(_projects(kb).values())}


@router.get("/projects/{project_id}")
def project(kb: Kb, project_id: str) -> Project:
    _method(project_id)
    return _projects(kb)[project_id]


async def _require_text(request: Request) -> None:
    """FastAPI takes an empty field for a missing one, and Annif answers the two differently."""
    if "text" not in await request.form():
        raise HTTPException(HTTPStatus.BAD_REQUEST, "text: Field required")


@router.post("/projects/{project_id}/suggest", dependencies=[Depends(_require_text)])
def suggest(suggester: Suggesting, project_id: str, form: Annotated[SuggestForm, Form()]) -> dict[str, list[Result]]:
    [results] = _results(suggester, project_id, [form.text], form)
    return {"results": results}


@router.post("/projects/{project_id}/suggest-batch")
def suggest_batch(
    suggester: Suggesting, project_id: str, batch: Documents, options: Annotated[Options, Query()]
) -> list[DocumentResults]:
    found = _results(suggester, project_id, [document.text for document in batch.documents], options)
    return [
        DocumentResults(document_id=document.document_id, results=results)
        for document, results in zip(batch.documents, found)
    ]


@router.post("/projects/{project_id}/learn", status_code=HTTPStatus.NO_CONTENT)
def learn(kb: Kb, project_id: str, documents: list[IndexedDocument]) -> None:
    """Each document becomes a finished record in the corpus "annif". The next build learns from it."""
    _method(project_id)
    texts = [IndexedText(document.text, [subject.uri for subject in document.subjects]) for document in documents]
    kb.learn(texts)
