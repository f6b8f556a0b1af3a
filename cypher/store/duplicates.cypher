// Records that are one work. Each member of a group but its primary is a :Duplicate, with one DUPLICATE_OF.

// name: citations
// Of the articles with a PMID, or of those without.
MATCH (a:Article) WHERE (a.pmid IS NOT NULL) = $withPmid
RETURN a {.id, .pmid, .pmcid, .doi, .title, .authors, .year, .journal, .volume, .issue, .pages, .version, .partedFrom,
          abstract: left(a.abstract, $abstractCharacters), indexing: a.indexing[..1], hasBody: a.body IS NOT NULL};

// name: links
CALL () {
  MATCH (a:Duplicate) RETURN a
  UNION
  MATCH (a)-[:DUPLICATE_OF]->() RETURN a
}
OPTIONAL MATCH (a)-[link:DUPLICATE_OF]->(primary)
RETURN a.id AS id, collect([primary.id, link.reason]) AS targets, a:Duplicate AS labelled;

// name: unlink
UNWIND $rows AS id
MATCH (a:Article {id: id})
REMOVE a:Duplicate
WITH a
MATCH (a)-[link:DUPLICATE_OF]->()
DELETE link;

// name: link
UNWIND $rows AS row
MATCH (a:Article {id: row.id}), (primary:Article {id: row.primary})
SET a:Duplicate
MERGE (a)-[link:DUPLICATE_OF]->(primary)
SET link.reason = row.reason;

// name: mark_unbuilt
UNWIND $rows AS id
MATCH (a:Article {id: id})
SET a:Unbuilt;

// name: current_ids
// An article that has gained a better id is still found by its old one.
UNWIND $ids AS id
OPTIONAL MATCH (a:Article {id: id})
OPTIONAL MATCH (:Identifier {key: id})-[:IDENTIFIES]->(renamed)
RETURN id, coalesce(a.id, renamed.id) AS current;

// name: members
// Every article in a group with one of these, and these themselves.
UNWIND $ids AS id
MATCH (:Article {id: id})-[:DUPLICATE_OF*0..1]->(primary:Article)
MATCH (primary)<-[:DUPLICATE_OF*0..1]-(member:Article)
RETURN DISTINCT member.id AS id ORDER BY id;

// name: groups
// The groups that hold one of $ids, or an article of $corpus, or all groups. The primary comes first in each.
MATCH (:Duplicate)-[:DUPLICATE_OF]->(primary)
WITH DISTINCT primary
WHERE EXISTS {
  MATCH (primary)<-[:DUPLICATE_OF*0..1]-(member)
  WHERE ($ids IS NULL OR member.id IN $ids)
    AND ($corpus IS NULL OR EXISTS { (member)-[:IN_CORPUS]->(:Corpus {name: $corpus}) })
}
WITH primary ORDER BY primary.id
RETURN COLLECT {
  MATCH (primary)<-[links:DUPLICATE_OF*0..1]-(a)
  WITH a, links ORDER BY size(links), a.id
  RETURN a {.id, .localId, .title, .year, .journal, .volume, .pages,
            firstAuthor: a.authors[0],
            origin: COLLECT { MATCH (a)-[:IN_CORPUS]->(corpus) RETURN corpus.name ORDER BY corpus.name },
            reviewed: EXISTS { (a)-[:ACCEPTED|REJECTED]->() }
                      OR EXISTS { (a)-[:HAS_REVIEW]->(review) WHERE review.finishedAt IS NOT NULL },
            reason: links[0].reason}
};

// name: count_works
MATCH (a:Article) WHERE $corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) }
OPTIONAL MATCH (a)-[:DUPLICATE_OF]->(primary)
RETURN count(a) AS articles, count(DISTINCT coalesce(primary, a)) AS works;
