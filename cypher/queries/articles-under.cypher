// The 100 surest articles under a heading or any of its descendants.
// An article has a heading if it is accepted, or else indexed or recommended and not rejected.
WITH "Lung Diseases" AS heading  // a heading's name or id
MATCH (top:Heading) WHERE top.name = heading OR top.id = heading
MATCH (h:Heading) WHERE h = top OR top.id IN h.ancestors
MATCH (h)<-[r:ACCEPTED|INDEXED_WITH|ANNOTATED_WITH]-(a)
WHERE coalesce(r.recommended, true)
WITH a, h, max(coalesce(r.score, 1.0)) AS score
WHERE COUNT { (h)<-[:REJECTED]-() } = 0 OR NOT EXISTS {
  (a)-[x:REJECTED]->(h)
  WHERE NOT EXISTS { (a)-[y:ACCEPTED]->(h) WHERE y.at > x.at OR (y.at IS NULL AND x.at IS NOT NULL) }
}
WITH a, max(score) AS score, collect(h) AS under
ORDER BY score DESC, a.id LIMIT 100
RETURN a.id AS id, a.localId AS localId, a.year AS year, a.title AS title, score, [h IN under | h.name] AS headings
