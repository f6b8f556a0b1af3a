// A node's outgoing edges of one type are replaced together, and only when their digest has changed.

// name: digests
// A digest ends in the number of edges, so it lapses when one is added or deleted by other means.
MATCH (n:<owner>) WHERE <only>
WITH n.id AS id, n.<digest> AS digest, COUNT { (n)-[:<type>]->() } AS edges
WHERE digest IS NOT NULL OR edges > 0
RETURN collect([id, CASE WHEN digest ENDS WITH ':' + toString(edges) THEN digest ELSE '' END]);

// name: clear
UNWIND $ids AS id
MATCH (:<owner> {id: id})-[old:<type>]->()
DELETE old;

// name: create
// A row is [id, digest, edges], and an edge is its target's id followed by its properties.
UNWIND $rows AS row
MATCH (n:<owner> {id: row[0]})
SET n.<digest> = row[1]
WITH n, row[2] AS edges
UNWIND edges AS edge
MATCH (target:<target> {id: edge[0]})
CREATE (n)-[:<type> {<properties>}]->(target);
