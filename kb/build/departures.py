"""What a partial build does about articles that were removed, merged, given a better id or found to be duplicates.

Nothing in the graph may go on naming them as evidence. Every step here is safe to repeat.
"""

from collections.abc import Sequence

from analytics.departures import Departures
from analytics.related import Related
from analytics.statements.source_lists import SourceLists
from kb.facts import articles, works
from kb.graph.store import Store, batches, step
from kb.runtime.cache import Models
from kb.runtime.progress import stage

_PAGE = 2_000  # ids or pairs of terms in one statement


def since(store: Store, last: Models, unbuilt: Sequence[str]) -> Departures:
    """Among the ids that the last build knew. A duplicate is unbuilt until the first build after it was linked."""
    present = set(articles.ids_in(store))
    missing = [article_id for article_id in last.get(Related).ids if article_id not in present]
    rows = (row for page in batches(missing, _PAGE) for row in store.records("duplicates.current_ids", ids=page))
    successors = {old_id: present_id or "" for old_id, present_id in rows}

    primary_of = works.primaries(store)
    as_source = {key: primary_of[key] for key in unbuilt if primary_of.get(key, key) != key}
    as_source |= {old_id: primary_of.get(new_id, new_id) for old_id, new_id in successors.items()}
    return Departures(successors, as_source)


def amend_graph(store: Store, last: Models, departed: Departures) -> None:
    """Replace or delete those ids among the sources of statements, the examples of rules, and neighbours."""
    if not departed.successors_as_source:
        return
    with stage("Amending what named removed or merged articles"):
        store.write(step("marker.set", values={"amending": True}))
        _amend_statements(store, last, departed.successors_as_source)
        store.write(step("departures.amend_rules", successors=departed.successors_as_source))
        citing = store.column("departures.citing", successors=departed.successors)
        for page in batches(citing, _PAGE):
            store.write(step("departures.amend_neighbours", ids=page, successors=departed.successors))


def _amend_statements(store: Store, last: Models, successors: dict[str, str]) -> None:
    source_lists = last.get(SourceLists)
    earlier = last.get(Departures)
    counted = {key for key in source_lists.articles if earlier.listed_id(key) in successors}
    least = last.build.settings["min_support"]
    for page in batches(source_lists.pairs_listing(counted), _PAGE):
        store.write(step("departures.amend_statements", rows=page, successors=successors, minSupport=least))


def lacking_related(store: Store) -> list[str]:
    """The articles of which a related one was removed, or has become a duplicate."""
    return store.column("departures.lacking_related")
