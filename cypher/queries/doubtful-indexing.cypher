// Disagreements with the indexers: common headings that they gave and that nothing in the text supports.
// A heading is doubtful if it is not among the 25 suggestions, not mentioned, and not decided.
WITH "" AS corpus  // a corpus's name, or "" for all
MATCH (a:Article) WHERE a.indexing IS NOT NULL AND a.abstract IS NOT NULL AND NOT a:Unbuilt
  AND (corpus = '' OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: corpus}) })
CALL (a) {
  WITH [(a)-[:ANNOTATED_WITH|ACCEPTED|REJECTED]->(known) | known] AS settled
  MATCH (a)-[:INDEXED_WITH]->(h) WHERE NOT h IN settled
  RETURN h
}
WITH h, collect(a) AS doubted
// The fewer of a heading's uses are doubted, the more each of those stands out.
WITH h, doubted, 1 - (size(doubted) + 1.0) / (COUNT { (h)<-[:INDEXED_WITH]-() } + 2) AS usuallySuggested
WHERE h:Heading
ORDER BY usuallySuggested DESC, h.id LIMIT 100
UNWIND doubted AS a
WITH a, h, usuallySuggested WHERE NOT EXISTS { (a)-[:MENTIONS]->(h) }
RETURN a.id AS id, a.title AS title, h.name AS heading, usuallySuggested
ORDER BY usuallySuggested DESC, heading, id LIMIT 100
