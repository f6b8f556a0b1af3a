// The terms that are used most as this one is.
WITH "Asthma" AS term  // a heading's name, or any term's id
OPTIONAL MATCH (tNamed:Heading {name: term})
MATCH (t:Term) WHERE t.id = coalesce(tNamed.id, term)
MATCH (t)-[s:SIMILAR_TO]->(u)
RETURN u.id AS id, u.name AS term, s.cosine AS cosine, u:Heading AS isHeading
ORDER BY cosine DESC, id
