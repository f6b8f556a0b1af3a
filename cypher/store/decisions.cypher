// Curators' decisions. Where a pair has several, the latest counts, and one without a time is the latest.

// name: all
MATCH (a:Article)-[d:ACCEPTED|REJECTED]->(h:Term)
WHERE $corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) }
WITH a, d, h, COLLECT {
  MATCH (a)-[r:IN_CORPUS]->(c) WHERE $corpus IS NULL OR c.name = $corpus
  UNWIND r.localIds AS own
  RETURN own ORDER BY own <> a.localId, own
}[0] AS localId
RETURN a.id AS id, localId, h.id AS heading, h.name AS name, toLower(type(d)) AS decision,
       d.by AS by, toStringOrNull(d.at) AS at, h:Retired AS retired
ORDER BY id, heading, d.at, decision;

// name: of_articles
UNWIND $keys AS key
CALL (key) {
  MATCH (a:Article {id: key}) RETURN a
  UNION
  MATCH (:Identifier {key: key})-[:IDENTIFIES]->(a) RETURN a
}
MATCH (a)-[d:ACCEPTED|REJECTED]->(h:Term)
RETURN key, a.pmid AS pmid, h.id AS heading, h.name AS name, toLower(type(d)) AS decision, h:Retired AS retired
ORDER BY key, heading, d.at, decision;

// name: clear
// Writing to the article first makes two curators of one pair take turns.
MATCH (a:Article {id: $article})
SET a.id = a.id
WITH a
MATCH (a)-[d:ACCEPTED|REJECTED]->(:Term {id: $heading})
DELETE d;

// name: create
UNWIND $rows AS row
MATCH (a:Article {id: row.article}), (h:Term {id: row.heading})
CREATE (a)-[d:<type>]->(h)
SET d = row.properties;

// name: count
UNWIND $ids AS id
MATCH (:Article {id: id})-[d:ACCEPTED|REJECTED]->()
RETURN count(d);
