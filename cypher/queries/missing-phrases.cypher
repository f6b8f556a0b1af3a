// Frequent phrases that MeSH lacks, with the headings that they would sit near.
WITH 2 AS words  // at least so many words in the phrase
MATCH (p:Phrase)
WITH words, p, COUNT { (p)<-[:MENTIONS]-() } AS articles
WHERE articles >= 5
WITH words, p, articles WHERE size(split(p.name, ' ')) >= words
WITH p, articles ORDER BY articles DESC, p.id LIMIT 50
RETURN p.name AS phrase, articles,
       COLLECT { MATCH (p)-[s:SIMILAR_TO]->(h:Heading) RETURN h.name ORDER BY s.cosine DESC LIMIT 3 } AS near
