// What a build reads and writes, beside the edges of edges.cypher.

// name: mentions
// One record for each article, which reads four times as fast as one for each edge.
UNWIND $ids AS id
MATCH (a:Article {id: id})
CALL (a) { MATCH (a)-[m:MENTIONS]->(t) RETURN collect(t.id) AS terms, collect(m.sentences) AS sentences }
RETURN id, terms, sentences;

// name: weights_and_years
UNWIND $ids AS id
MATCH (a:Article {id: id})
CALL (a) { MATCH (a)-[:IN_CORPUS]->(c) RETURN coalesce(max(c.weight), 1.0) AS weight }
RETURN collect([id, weight, coalesce(toIntegerOrNull(a.year), 0)]);

// name: names
UNWIND $ids AS id
MATCH (t:Term {id: id})
RETURN collect([id, t.name]);

// name: rule_digests
MATCH (r:Rule {basis: $basis})
RETURN collect([r.id, r._digest, COUNT { (r)-[:IF|THEN]->() }]);

// name: delete_rules
UNWIND $rows AS id
MATCH (r:Rule {id: id})
DETACH DELETE r;

// name: create_rules
// An end is [term, predicate, position, atom].
UNWIND $rows AS row
CREATE (r:Rule)
SET r = row.properties
WITH r, row
CALL (r, row) {
  UNWIND row.antecedent AS end
  MATCH (t:Term {id: end[0]})
  CREATE (r)-[:IF {predicate: end[1], position: end[2], atom: end[3]}]->(t)
}
UNWIND row.consequent AS end
MATCH (t:Term {id: end[0]})
CREATE (r)-[:THEN {predicate: end[1], position: end[2], atom: end[3]}]->(t);

// name: delete_candidates
MATCH (p:Candidate)
REMOVE p:Candidate, p.rank, p.score, p.variants, p.articles, p.years, p.articlesByYear, p.parent;

// name: create_candidates
UNWIND $rows AS row
MATCH (p:Term {id: row.id})
SET p:Candidate, p += row;

// name: unused_phrases
// Any edge keeps a phrase, also one that a user made.
MATCH (p:Phrase) WHERE COUNT { (p)--() } = 0
RETURN p.id;

// name: delete_phrases
UNWIND $rows AS id
MATCH (p:Term {id: id})
DELETE p;

// name: count_never_built
MATCH (a:Unbuilt) WHERE a._mentions IS NULL
RETURN count(a);

// name: mark_built
UNWIND $rows AS id
MATCH (a:Article {id: id})
REMOVE a:Unbuilt;
