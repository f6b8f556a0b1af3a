// The 100 commonest headings of a corpus.
// An article has a heading if it is accepted, or else indexed or recommended and not rejected.
WITH "" AS corpus  // a corpus's name, or "" for all
MATCH (a:Article) WHERE (corpus = '' OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: corpus}) })
CALL (a) {
  WITH [(a)-[x:REJECTED]->(h)
      WHERE NOT EXISTS { (a)-[y:ACCEPTED]->(h) WHERE y.at > x.at OR (y.at IS NULL AND x.at IS NOT NULL) } | h] AS rejected
  MATCH (a)-[r:ACCEPTED|INDEXED_WITH|ANNOTATED_WITH]->(h)
  WHERE (type(r) <> 'ANNOTATED_WITH' OR r.recommended) AND NOT h IN rejected
  RETURN DISTINCT h
}
WITH h, count(*) AS articles
RETURN h.id AS id, h.name AS heading, articles
ORDER BY articles DESC, id LIMIT 100
