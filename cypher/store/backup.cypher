// All facts, out and in again. Properties that users added come along.

// name: terms
MATCH (t:Heading|Retired|Supplement)
RETURN CASE WHEN t:Heading THEN 'Heading' WHEN t:Retired THEN 'Retired' ELSE 'Supplement' END AS label,
       properties(t) AS properties
ORDER BY label, t.id;

// name: corpora
MATCH (c:Corpus)
RETURN properties(c) AS properties;

// name: articles
MATCH (a:Article)
RETURN a {.*, sentences: null, roles: null} AS properties,
       [(i)-[:IDENTIFIES]->(a) | i.key] AS keys,
       [(a)-[r:IN_CORPUS]->(c) | [c.name, r.localIds]] AS corpora;

// name: decisions
MATCH (a:Article)-[d:ACCEPTED|REJECTED]->(h:Term)
RETURN a.id AS article, h.id AS heading, type(d) AS label, properties(d) AS properties
ORDER BY label;

// name: statements
MATCH (a)-[s:STATES]->(b)
RETURN a.id AS start, b.id AS end, properties(s) AS properties;

// name: write_terms
UNWIND $rows AS row
MERGE (t:Term {id: row.properties.id})
SET t = row.properties, t:<label>;

// name: write_corpora
UNWIND $rows AS row
MERGE (c:Corpus {name: row.properties.name})
SET c = row.properties;

// name: clear_edges
// Hubs have too many edges for one transaction, so the edges go first.
MATCH (:Term|Article|Rule|Identifier)-[r]->()
CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS;

// name: clear_nodes
MATCH (n:Term|Article|Rule|Identifier|Corpus)
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS;
