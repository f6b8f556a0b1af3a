// A heading's place in the tree: its ancestors, itself and its children.
// `ancestors` follows tree numbers. CHILD_OF* would also climb branches that this heading is not on.
WITH "Asthma" AS heading  // a heading's name or id
MATCH (h:Heading) WHERE h.name = heading OR h.id = heading
CALL (h) {
  MATCH (n:Heading) WHERE n.id IN h.ancestors
  RETURN n, 'ancestor' AS relation,
         [place IN n.treeNumbers WHERE any(own IN h.treeNumbers WHERE own STARTS WITH place + '.')] AS places
  UNION ALL
  RETURN h AS n, 'self' AS relation, h.treeNumbers AS places
  UNION ALL
  MATCH (n)-[:CHILD_OF]->(h)
  RETURN n, 'child' AS relation,
         [place IN n.treeNumbers WHERE any(own IN h.treeNumbers WHERE place STARTS WITH own + '.')] AS places
}
UNWIND CASE places WHEN [] THEN [null] ELSE places END AS treeNumber
RETURN treeNumber, relation, n.id AS id, n.name AS heading
ORDER BY treeNumber
