// How many articles have a heading in each year.
// An article has a heading if it is accepted, or else indexed or recommended and not rejected.
WITH "Asthma" AS heading  // a heading's name or id
MATCH (h:Heading) WHERE h.name = heading OR h.id = heading
MATCH (h)<-[r:ACCEPTED|INDEXED_WITH|ANNOTATED_WITH]-(a)
WHERE coalesce(r.recommended, true) AND NOT EXISTS {
  (a)-[x:REJECTED]->(h)
  WHERE NOT EXISTS { (a)-[y:ACCEPTED]->(h) WHERE y.at > x.at OR (y.at IS NULL AND x.at IS NOT NULL) }
}
RETURN a.year AS year, count(DISTINCT a) AS articles
ORDER BY year
