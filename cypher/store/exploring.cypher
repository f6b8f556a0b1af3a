// Reads of rules and candidate concepts, and a heading's page.

// name: rules
// Those that tell something come first: they restate nothing, and are unlikely to be chance.
CALL () {
  WITH $id AS id WHERE id IS NULL
  MATCH (r:Rule) RETURN r
  UNION
  MATCH (:Term {id: $id})<-[:IF|THEN]-(r:Rule) RETURN r
}
WITH r WHERE $basis IS NULL OR r.basis = $basis
WITH r ORDER BY r.restates IS NOT NULL, r.basis = 'mesh', r.significant DESC, COUNT { (r)-[:IF|THEN]->() },
                r.rows * log(r.lift) DESC, r.id
LIMIT $limit
RETURN r {.id, .text, .sentence, .basis, .confidence, .classicalConfidence, .support, .rows, .lift, .pValue,
          .significant, .restates, .examples, .counterExamples, .verdict};

// name: rule_sentence
MATCH (r:Rule {id: $id})
RETURN r.sentence;

// name: mark_rule
MATCH (r:Rule {id: $id})
SET r.verdict = $verdict
WITH r WHERE $verdict = 'rejected'
DETACH DELETE r;

// name: candidates
MATCH (p:Candidate)
WHERE $name IS NULL OR p.name = $name OR $name IN p.variants
OPTIONAL MATCH (parent:Heading {id: p.parent})
WITH p, parent WHERE $under IS NULL OR parent.id IN $under OR any(id IN parent.ancestors WHERE id IN $under)
WITH p, parent ORDER BY p.rank LIMIT $limit
RETURN p {.id, .name, .rank, .score, .variants, .articles, .years, .articlesByYear,
          parent: parent.id, parentName: parent.name};

// name: drop_candidate
MATCH (p:Term {id: $id})
REMOVE p:Candidate, p.rank, p.score, p.variants, p.articles, p.years, p.articlesByYear, p.parent;

// name: term
MATCH (h:Term {id: $id})
CALL (h) {
  MATCH (h)-[s:STATEMENT {predicate: 'related_to'}]-(t) WHERE s.weight > 0
  WITH t, sum(s.weight) AS weight, sum(s.support) AS support ORDER BY t:Phrase, weight DESC, t.id LIMIT 14
  WITH t, weight, support ORDER BY weight DESC, t.id
  RETURN collect({id: t.id, name: t.name, weight: weight, support: support, heading: t:Heading}) AS statements
}
CALL (h) {
  MATCH (above:Heading) WHERE above.id IN h.ancestors
  RETURN collect(above {.id, .name, .treeNumbers}) AS ancestors
}
CALL (h) {
  MATCH (below)-[:CHILD_OF]->(h)
  WITH below ORDER BY below.name
  RETURN collect(below {.id, .name}) AS children
}
RETURN h {.id, .name, .scopeNote, ancestors, children, statements,
          synonyms: coalesce(h.localSynonyms, []) + coalesce(h.synonyms, []), treeNumbers: coalesce(h.treeNumbers, []),
          mappedTo: [(h)-[:MAPPED_TO]->(to) | to {.id, .name}],
          retired: h:Retired, local: h:Local, supplement: h:Supplement, phrase: h:Phrase};

// name: articles
// A page of the articles whose record has a term: first the indexed and decided ones, then the suggested.
MATCH (h:Term {id: $id})
CALL (h) {
  CALL (h) {
    // Reading a whole record is slow, and is only needed where a curator has had a say.
    MATCH (h)<-[edge:ANNOTATED_WITH|INDEXED_WITH]-(a)
    WHERE (edge:INDEXED_WITH OR (edge.recommended AND a.indexing IS NULL))
      AND NOT EXISTS { (a)-[:HAS_REVIEW|ACCEPTED|REJECTED]->() }
    RETURN a, CASE WHEN edge:INDEXED_WITH THEN 'indexer' ELSE 'suggested' END AS origin,
           coalesce(edge.score, 1.0) AS score
    UNION ALL
    MATCH (h)<-[:ANNOTATED_WITH|INDEXED_WITH|ACCEPTED|PINNED]-()<-[:HAS_REVIEW*0..1]-(a:Article)
    WITH DISTINCT h, a WHERE EXISTS { (a)-[:HAS_REVIEW|ACCEPTED|REJECTED]->() }
    <record>
    WITH a, origin, score WHERE term = h
    RETURN a, origin, score
  }
  WITH a, origin, score WHERE NOT a:Duplicate
  WITH a, origin, score ORDER BY origin = 'suggested', score DESC, coalesce(a.year, 0) DESC, a.id
  RETURN collect([a, origin, score]) AS found
}
RETURN size(found) AS total, size([row IN found WHERE row[1] = 'suggested']) AS suggested,
       [row IN found[$start..$start + $limit] |
        {id: row[0].id, localId: row[0].localId, title: row[0].title, year: row[0].year, origin: row[1], score: row[2]}
       ] AS articles;

// name: in_browser
MATCH (h:Term {id: '<id>'})
CALL (h) {
  MATCH path = (h)-[s:STATEMENT]-() RETURN path ORDER BY s.origin IS NULL, s.weight DESC LIMIT 18
  UNION MATCH path = (h)-[:CHILD_OF]-() RETURN path LIMIT 12
}
RETURN h, path;
