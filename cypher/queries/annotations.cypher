// An article's suggested headings, with curators' decisions applied.
WITH "demo-01" AS article  // an article's id, or its own id in a file
CALL (article) {
  MATCH (a:Article {id: article}) RETURN a
  UNION
  MATCH (a:Article {localId: article}) WHERE NOT EXISTS { (:Article {id: article}) }
  RETURN a ORDER BY a.id LIMIT 1
}
MATCH (a)-[:ANNOTATED_WITH|ACCEPTED]->(h:Heading)
WITH DISTINCT a, h
OPTIONAL MATCH (a)-[s:ANNOTATED_WITH]->(h)
WITH h, s, COLLECT { MATCH (a)-[d:ACCEPTED|REJECTED]->(h) RETURN toLower(type(d)) ORDER BY d.at DESC, type(d) DESC }[0] AS decision
RETURN h.id AS id, h.name AS heading,
       CASE decision WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE s.score END AS score,
       coalesce(decision = 'accepted', s.recommended) AS recommended, decision, s.matches AS matches
ORDER BY score DESC, s.rank
