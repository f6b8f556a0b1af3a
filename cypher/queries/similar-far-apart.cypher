// Headings that are used alike but share no ancestor in MeSH.
WITH 2 AS least  // articles that must mention each
MATCH (h:Heading) WHERE COUNT { (h)<-[:MENTIONS]-() } >= least
MATCH (h)-[s:SIMILAR_TO]->(g:Heading)
WHERE COUNT { (g)<-[:MENTIONS]-() } >= least AND (h.id < g.id OR NOT EXISTS { (g)-[:SIMILAR_TO]->(h) })
WITH h, g, s.cosine AS cosine
WHERE none(id IN h.ancestors + h.id WHERE id IN g.ancestors + g.id)
RETURN h.name AS heading, g.name AS other, cosine
ORDER BY cosine DESC, heading, other LIMIT 50
