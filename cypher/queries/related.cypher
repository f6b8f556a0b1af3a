// An article's related articles, with the recommended headings that they share.
WITH "demo-01" AS article  // an article's id, or its own id in a file
CALL (article) {
  MATCH (a:Article {id: article}) RETURN a
  UNION
  MATCH (a:Article {localId: article}) WHERE NOT EXISTS { (:Article {id: article}) }
  RETURN a ORDER BY a.id LIMIT 1
}
MATCH (a)-[r:RELATED_TO]->(b)
WITH b, r, [(a)-[:ANNOTATED_WITH {recommended: true}]->(h) | h] + [(a)-[:ACCEPTED]->(h) | h] AS ours,
     [(a)-[x:REJECTED]->(h)
      WHERE NOT EXISTS { (a)-[y:ACCEPTED]->(h) WHERE y.at > x.at OR (y.at IS NULL AND x.at IS NOT NULL) } | h] + [(b)-[x:REJECTED]->(h)
      WHERE NOT EXISTS { (b)-[y:ACCEPTED]->(h) WHERE y.at > x.at OR (y.at IS NULL AND x.at IS NOT NULL) } | h] AS rejected
RETURN b.id AS id, b.localId AS localId, b.title AS title, r.score AS score,
       COLLECT {
         MATCH (b)-[s:ANNOTATED_WITH|ACCEPTED]->(h)
         WHERE coalesce(s.recommended, true) AND h IN ours AND NOT h IN rejected
         RETURN DISTINCT h.name AS name ORDER BY name
       } AS shared
ORDER BY r.rank
