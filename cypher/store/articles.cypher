// Articles and corpora. Every identifier but an article's id is an :Identifier node.

// name: find
CALL () {
  UNWIND $keys AS key
  MATCH (a:Article {id: key}) RETURN a
  UNION
  UNWIND $keys AS key
  MATCH (:Identifier {key: key})-[:IDENTIFIES]->(a) RETURN a
  UNION
  UNWIND $sourceKeys AS key
  MATCH (:Source {key: key})<-[:HAS_SOURCE]-(a) RETURN a
}
RETURN a {.*, sentences: null, roles: null, _searchAbstract: null} AS properties,
       [(i)-[:IDENTIFIES]->(a) | i.key] AS keys,
       [(a)-[r:IN_CORPUS]->(c) | [c.name, r.localIds]] AS corpora,
       COLLECT {
         MATCH (a)-[:HAS_SOURCE]->(s)
         RETURN s {.key, .corpus, .number, .file, .title, .version, .format, local_id: s.localId,
                   is_placeholder: s.placeholder, has_fields: s.fields IS NOT NULL}
         ORDER BY s.number
       } AS sources;

// name: corpus
MERGE (c:Corpus {name: $name})
ON CREATE SET c.weight = coalesce($weight, 1.0)
WITH c WHERE $weight <> c.weight
SET c.weight = $weight
RETURN c.name;

// name: corpora
MATCH (c:Corpus)
RETURN c.name AS name, c.weight AS weight, COUNT { (c)<-[:IN_CORPUS]-() } AS articles
ORDER BY name;

// name: absorb
// Two nodes turned out to be one article. Every decision of both is kept, and the latest one counts.
// Of two reviews, the finished one counts, else the older. The other is kept as HAD_REVIEW.
MATCH (old:Article {id: $id}), (a:Article {id: $into})
CALL (old, a) {
  MATCH (old)-[d:ACCEPTED]->(h) CREATE (a)-[kept:ACCEPTED]->(h) SET kept = properties(d)
}
CALL (old, a) {
  MATCH (old)-[d:REJECTED]->(h) CREATE (a)-[kept:REJECTED]->(h) SET kept = properties(d)
}
CALL (old, a) { MATCH (old)-[:HAS_SOURCE]->(s) CREATE (a)-[:HAS_SOURCE]->(s) }
CALL (old, a) { MATCH (old)-[:HAS_REVIEW]->(review) CREATE (a)-[:HAS_REVIEW]->(review) }
CALL (old, a) { MATCH (old)-[:HAD_REVIEW]->(review) CREATE (a)-[:HAD_REVIEW]->(review) }
CALL (a) {
  MATCH (a)-[has:HAS_REVIEW]->(review)
  WITH has, review ORDER BY review.finishedAt IS NULL, review.openedAt SKIP 1
  CREATE (a)-[:HAD_REVIEW]->(review)
  DELETE has
}
CALL (old) { MATCH (i)-[:IDENTIFIES]->(old) DETACH DELETE i }
DETACH DELETE old;

// name: write
UNWIND $rows AS row
MERGE (a:Article {id: row.was})
SET a += row.properties, a:Unbuilt
WITH a, row
CALL (a, row) {
  UNWIND row.keys AS key
  MERGE (i:Identifier {key: key})
  MERGE (i)-[:IDENTIFIES]->(a)
}
UNWIND row.corpora AS corpus
MATCH (c:Corpus {name: corpus[0]})
MERGE (a)-[r:IN_CORPUS]->(c)
SET r.localIds = corpus[1];

// name: withdrawn
UNWIND $pmids AS pmid
MATCH (a:Article {id: pmid}) WHERE a.deleted IS NULL
RETURN a.id AS id,
       EXISTS { (a)-[:ACCEPTED|REJECTED|HAS_REVIEW|HAD_REVIEW]->() }
       OR EXISTS { MATCH (a)-[:HAS_SOURCE]->(s) WHERE coalesce(s.format, '') <> 'pubmed-xml' }
       OR NOT EXISTS { (a)-[:HAS_SOURCE]->() } AS isTheUsers;

// name: mark_deleted
UNWIND $rows AS id
MATCH (a:Article {id: id})
SET a.deleted = true;

// name: delete
UNWIND $rows AS id
MATCH (a:Article {id: id})
CALL (a) { MATCH (i)-[:IDENTIFIES]->(a) DETACH DELETE i }
CALL (a) { MATCH (a)-[:HAS_SOURCE|HAS_REVIEW|HAD_REVIEW]->(part) DETACH DELETE part }
DETACH DELETE a;

// name: curators_work
UNWIND $ids AS id
MATCH (a:Article {id: id})
RETURN sum(COUNT { (a)-[:ACCEPTED|REJECTED]->() }) AS decisions, sum(COUNT { (a)-[:HAS_REVIEW]->() }) AS reviews;

// name: only_in
MATCH (a:Article)-[:IN_CORPUS]->(:Corpus {name: $corpus})
WHERE COUNT { (a)-[:IN_CORPUS]->() } = 1
RETURN a.id;

// name: delete_corpus
MATCH (c:Corpus {name: $corpus})
CALL () { MATCH ()-[s:STATES {corpus: $corpus}]->() DELETE s }
DETACH DELETE c;

// name: ids
MATCH (a:Article)
WHERE ($corpus IS NULL OR EXISTS { (a)-[:IN_CORPUS]->(:Corpus {name: $corpus}) })
  AND (NOT $indexed OR EXISTS { (a)-[:INDEXED_WITH]->(:Heading) })
WITH a.id AS id ORDER BY id
WITH collect(id) AS ids
UNWIND range(0, size(ids) - 1, 10000) AS start
RETURN ids[start..start + 10000];

// name: unbuilt
MATCH (a:Unbuilt)
WITH a.id AS id ORDER BY id
WITH collect(id) AS ids
UNWIND range(0, size(ids) - 1, 10000) AS start
RETURN ids[start..start + 10000];

// name: texts
UNWIND $ids AS id
MATCH (a:Article {id: id})
RETURN a {.id, .pmid, .pmcid, .doi, .title, .abstract, .body, .sectionLabels, .sectionStarts, .bodyLabels,
          .bodyStarts, .journal, .year, .language, .keywords, .publicationTypes, .indexing, .indexingMethod,
          .chemicals};

// name: resolve
CALL () {
  MATCH (a:Article) WHERE a.id IN $keys RETURN a
  UNION
  MATCH (i:Identifier)-[:IDENTIFIES]->(a) WHERE i.key IN $keys RETURN a
}
RETURN a.id AS id ORDER BY id LIMIT 1;

// name: sharing_doi
// Only the first article with a DOI is found by it, and `sharesDoi` on that one says that there are more.
MATCH (:Identifier {key: $doi})-[:IDENTIFIES]->({sharesDoi: true})
CALL () { MATCH (a:Article {doi: $doi}) RETURN a }
RETURN a.id AS id, coalesce(a.title, '') AS title ORDER BY title, id;

// name: resolve_local
MATCH (a:Article)-[r:IN_CORPUS]->(c:Corpus)
WHERE $given IN r.localIds AND ($corpus IS NULL OR c.name = $corpus)
RETURN DISTINCT a.id AS id ORDER BY id;

// name: resolve_own
MATCH (a:Article {localId: $given})
WITH a WHERE a.id <> $given
RETURN a.id AS id ORDER BY id;
