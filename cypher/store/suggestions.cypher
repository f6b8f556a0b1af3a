// Articles' suggested records. The edges themselves are written by edges.cypher.

// name: of_articles
UNWIND $ids AS id
MATCH (a:Article {id: id})
RETURN id, coalesce(a.publicationTypes, []) AS givenTypes, a.suggestedTypeDetails AS typeDetails, COLLECT {
  MATCH (a)-[s:ANNOTATED_WITH]->(t:Heading|Supplement)
  RETURN s {.*, id: t.id, name: t.name, supplement: t:Supplement}
  ORDER BY s.rank
} AS terms;
