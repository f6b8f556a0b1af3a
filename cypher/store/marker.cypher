// The marker says that the database is ours, in which format, and what the last build saw.

// name: read
MATCH (m:MeshKB {name: 'marker'})
RETURN properties(m);

// name: foreign_labels
UNWIND ['Term', 'Heading', 'Supplement', 'Phrase', 'Retired', 'Article', 'Unbuilt', 'Identifier', 'Corpus', 'Rule',
        'Qualifier', 'Verdict'] AS label
WITH label WHERE EXISTS { MATCH (n) WHERE label IN labels(n) }
RETURN label;

// name: create
MERGE (:MeshKB {name: 'lock'})
MERGE (m:MeshKB {name: 'marker'})
ON CREATE SET m.format = $format, m.id = randomUUID(), m.revision = 0, m.meshRevision = 0;

// name: raise
// Goes with every write of facts. $full, if not null, is why the next build must be a full one.
// `removed` counts the articles that were deleted since the last build.
// `amending` is set while the graph may name articles by ids that the last finished build does not know.
MATCH (m:MeshKB {name: 'marker'})
SET m.revision = m.revision + 1,
    m.meshRevision = m.meshRevision + CASE WHEN $mesh THEN 1 ELSE 0 END,
    m.removed = CASE WHEN $removed > 0 THEN coalesce(m.removed, 0) + $removed ELSE m.removed END,
    m.needsFull = coalesce($full, m.needsFull, CASE WHEN m.amending THEN 'the last build did not finish' END);

// name: changed_since_build
MATCH (m:MeshKB {name: 'marker'})
RETURN m.needsFull IS NOT NULL OR m.removed IS NOT NULL OR EXISTS { (:Unbuilt) };

// name: set
MATCH (m:MeshKB {name: 'marker'})
SET m += $values;

// name: counts
RETURN COUNT { (:Heading) } AS headings,
       COUNT { (:Supplement) } AS supplements,
       COUNT { (:Retired) } AS retired,
       COUNT { (:Article) } AS articles,
       COUNT { (:Unbuilt) } AS unbuilt,
       COUNT { ()-[:STATES]->() } AS imported,
       COUNT { ()-[:ACCEPTED]->() } + COUNT { ()-[:REJECTED]->() } AS decisions,
       COUNT { (:Phrase) } AS phrases,
       COUNT { ()-[:STATEMENT]->() } AS statements,
       COUNT { ()-[:ANNOTATED_WITH]->() } AS annotations,
       COUNT { (:Rule) } AS rules;
