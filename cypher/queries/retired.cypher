// For review: indexing and decisions on headings that MeSH has retired.
MATCH (h:Retired)<-[r:INDEXED_WITH|ACCEPTED|REJECTED]-(a)
RETURN h.id AS headingId, h.name AS heading, toLower(type(r)) AS use, a.id AS id, a.title AS title
ORDER BY heading, id, use
