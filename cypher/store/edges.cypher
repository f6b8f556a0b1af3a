// A node's outgoing edges of one type are replaced together, and only when their digest has changed.

// name: any
MATCH ()-[edge:<type>]->()
RETURN count(edge) > 0;

// name: owners
MATCH (n:<owner>) WHERE n.<digest> IS NOT NULL OR COUNT { (n)-[:<type>]->() } > 0
RETURN n.id;

// name: digests
// A digest ends in the number of edges, so it lapses when one is added or deleted by other means.
UNWIND $ids AS id
MATCH (n:<owner> {id: id})
WITH id, n.<digest> AS digest, COUNT { (n)-[:<type>]->() } AS edges
WHERE digest IS NOT NULL OR edges > 0
RETURN collect([id, CASE WHEN digest ENDS WITH ':' + toString(edges) THEN digest ELSE '' END]);

// name: clear
UNWIND $ids AS id
MATCH (:<owner> {id: id})-[old:<type>]->()
DELETE old;

// name: stored_target
OPTIONAL MATCH (target:<target> {id: id});

// name: term_or_new_phrase
CALL (id) {
  WITH id WHERE id STARTS WITH 'p:'
  MERGE (target:Term {id: id})
  ON CREATE SET target:Phrase, target.name = substring(id, 2)
  RETURN target
  UNION ALL
  WITH id WHERE NOT id STARTS WITH 'p:'
  OPTIONAL MATCH (target:Term {id: id})
  RETURN target
};

// name: create
// A row is [id, digest, edges, properties], and an edge is its target's id followed by its own properties.
// Many edges share a target, so each is looked up once. $places has the place of each id in $targets.
CALL () {
  UNWIND range(0, size($targets) - 1) AS place
  WITH place, $targets[place] AS id
  <finding>
  WITH target ORDER BY place
  RETURN collect([target]) AS targets
}
UNWIND $rows AS row
MATCH (n:<owner> {id: row[0]})
SET n += row[3], n.<digest> = row[1]
WITH n, targets, row[2] AS edges
UNWIND edges AS edge
WITH n, edge, targets[$places[edge[0]]][0] AS target
WHERE target IS NOT NULL
CREATE (n)-[:<type> {<properties>}]->(target);
