// The review queue. The first statements are parts, which kb/services/queue.py puts into the blanks of the others.

// name: every_article
MATCH (a:Article);

// name: of_corpus
MATCH (:Corpus {name: $corpus})<-[:IN_CORPUS]-(a:Article);

// name: found
// $search is in Lucene's syntax, and $ids are the articles that the words name as an id.
CALL () {
  CALL db.index.fulltext.queryNodes('meshkb_words', $search) YIELD node AS a RETURN a
  UNION
  MATCH (a:Article) WHERE a.id IN $ids RETURN a
}
WITH a WHERE $corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) };

// name: stands_for_its_group
// Of a group of duplicates a queue lists one of those in its corpus: one with a review, else the primary record.
(NOT EXISTS { (a)-[:DUPLICATE_OF]-() } OR a = head(COLLECT {
  MATCH (a)-[:DUPLICATE_OF*0..1]->(primary) WHERE NOT primary:Duplicate
  MATCH (primary)<-[:DUPLICATE_OF*0..1]-(member)
  WHERE $corpus IS NULL OR EXISTS { (member)-[:IN_CORPUS]->(:Corpus {name: $corpus}) }
  OPTIONAL MATCH (member)-[:HAS_REVIEW]->(begun)
  RETURN member ORDER BY begun IS NULL, member <> primary, begun.finishedAt IS NULL, member.id
}));

// name: key_by_id
// The id that users know: the file's own in place of a hash. Numbers come first, in their order.
CASE WHEN a.id STARTS WITH 'h:' AND a.localId IS NOT NULL
  THEN [coalesce(toIntegerOrNull(a.localId), 9223372036854775807), a.localId, a.id]
  ELSE [coalesce(toIntegerOrNull(a.id), 9223372036854775807), a.id, a.id]
END;

// name: key_by_certainty
// An article with indexing of its own, or with no suggestions yet, comes last.
[coalesce(a.suggestedCertainty, 2.0), a.id];

// name: key
MATCH (a:Article {id: $id})
RETURN <key>;

// name: page
// Sorting comes before the costlier tests, which then stop as soon as the page is full.
<articles>
WITH a, <key> AS key
WHERE $from IS NULL OR key <beyond> $from
WITH a ORDER BY key <direction>
WITH a, head([(a)-[:HAS_REVIEW]->(review) | review]) AS review
WITH a, review, CASE WHEN review IS NULL THEN 'todo' WHEN review.finishedAt IS NULL THEN 'started' ELSE 'finished' END AS state
WHERE $state IN ['all', state] AND (a.id IN $ids OR <stands_for_its_group>)
WITH a, review, state LIMIT $limit
RETURN a.id AS id, a.localId AS localId, a.title AS title, a.journal AS journal, a.year AS year, state,
       a.suggestedCertainty AS certainty, a.indexing IS NOT NULL AS indexed, review.finishedBy AS finishedBy,
       COLLECT { MATCH (a)-[d:ACCEPTED|REJECTED]->() WHERE d.by IS NOT NULL RETURN DISTINCT d.by } AS curators,
       COUNT { MATCH (a)-[:DUPLICATE_OF*0..1]->(primary) MATCH (primary)<-[:DUPLICATE_OF]-() } AS duplicates;

// name: progress
// It visits the reviews and the duplicates, but not the articles that are still to do.
CALL () {
  MATCH (a:Article)-[:HAS_REVIEW]->(review)
  WHERE ($corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) }) AND <stands_for_its_group>
  RETURN count(review) AS opened, count(review.finishedAt) AS finished
}
CALL () {
  MATCH (:Duplicate)-[:DUPLICATE_OF*0..1]->(a)
  WITH DISTINCT a
  WHERE ($corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) }) AND NOT <stands_for_its_group>
  RETURN count(a) AS duplicates
}
OPTIONAL MATCH (corpus:Corpus {name: $corpus})
WITH opened, finished, duplicates,
     CASE WHEN corpus IS NULL THEN COUNT { (:Article) } ELSE COUNT { (corpus)<-[:IN_CORPUS]-() } END - duplicates AS total
RETURN total AS all, total - opened AS todo, opened - finished AS started, finished, duplicates;

// name: by_stored_id
MATCH (a:Article)
WHERE a.id > $after AND ($corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) })
WITH a ORDER BY a.id LIMIT $limit
RETURN a.id AS id, a.localId AS localId, a.title AS title, COUNT { (a)-[:ACCEPTED|REJECTED]->() } AS decisions;
