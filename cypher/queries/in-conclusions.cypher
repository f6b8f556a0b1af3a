// The headings that conclusions mention most, in the articles that mention a term.
WITH "Asthma" AS term  // a heading's name, or any term's id
OPTIONAL MATCH (tNamed:Heading {name: term})
MATCH (t:Term) WHERE t.id = coalesce(tNamed.id, term)
MATCH (t)<-[:MENTIONS]-(a:Article)
WITH t, a, [i IN range(0, size(a.roles) - 1) WHERE a.roles[i] = 'CONCLUSION'] AS conclusions
MATCH (a)-[m:MENTIONS]->(h:Heading)
WHERE h <> t AND any(i IN m.sentences WHERE i IN conclusions)
RETURN h.id AS id, h.name AS heading, count(*) AS articles
ORDER BY articles DESC, id LIMIT 25
