// Curators' latest decisions, beside what was suggested.
MATCH (a:Article)-[d:ACCEPTED|REJECTED]->(h)
WITH a, d, h ORDER BY d.at DESC, a.id, h.id LIMIT 200
OPTIONAL MATCH (a)-[s:ANNOTATED_WITH]->(h)
RETURN a.id AS id, h.name AS heading, toLower(type(d)) AS decision, d.by AS by, d.at AS at, s.score AS suggested
