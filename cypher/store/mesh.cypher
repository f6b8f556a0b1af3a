// MeSH: headings, those that were retired, and supplementary concepts.

// name: headings
MATCH (h:Heading|Retired)
RETURN h {.id, .name, .synonyms, .treeNumbers, .scopeNote, .ancestors, .formerNames, retired: h:Retired}
ORDER BY h.id;

// name: supplements
MATCH (s:Supplement)
WITH s ORDER BY s.id
RETURN collect([s.id, s.name, s.synonyms, s.mappedTo]);

// name: mappings
MATCH (s:Supplement)
RETURN collect([s.id, s.mappedTo]);

// name: write_headings
UNWIND $rows AS row
MERGE (h:Term {id: row.id})
SET h += row, h:Heading
REMOVE h:Retired;

// name: give_ids
// A heading from a tree file gets its real id, and keeps its decisions.
UNWIND $rows AS row
MATCH (h:Term {id: row.was})
SET h.id = row.id;

// name: retire
UNWIND $rows AS id
MATCH (h:Term {id: id})
SET h:Retired, h.treeNumbers = [], h.ancestors = []
REMOVE h:Heading
WITH h
MATCH (h)-[derived:ANNOTATED_WITH|SIMILAR_TO]-()
DELETE derived;

// name: touched_by_retirement
RETURN COUNT { MATCH (:Retired)<-[:ACCEPTED|REJECTED]-() } AS decisions,
       COUNT { MATCH (:Retired)<-[:INDEXED_WITH]-(a) RETURN DISTINCT a } AS articles;

// name: retired_ids
MATCH (h:Retired)
RETURN h.id;

// name: some_supplements
UNWIND $ids AS id
MATCH (s:Term {id: id})
RETURN collect(s {.id, .name, .synonyms, .mappedTo, .scopeNote});

// name: write_supplements
UNWIND $rows AS row
MERGE (s:Term {id: row.id})
SET s += row, s:Supplement;

// name: drop_supplements
UNWIND $rows AS id
MATCH (s:Term {id: id})
REMOVE s:Supplement;

// name: dropped
MATCH (t:Term) WHERE NOT t:Heading|Retired|Supplement|Phrase AND NOT EXISTS { (t)-[:STATES|ACCEPTED|REJECTED]-() }
RETURN collect(t.id);

// name: delete_terms
UNWIND $rows AS id
MATCH (t:Term {id: id})
DETACH DELETE t;
