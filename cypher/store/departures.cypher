// $successors gives for each id that is out of date the article's present one, or '' if it was removed.
// Whatever is amended here loses its digest, so that the next full build writes it anew.

// name: amend_statements
// A row is a subject and an object. A statement loses the support of each source that it no longer lists.
UNWIND $rows AS row
MATCH (subject:Term {id: row[0]})
MATCH (object:Term {id: row[1]})
WITH subject, object
MATCH (subject)-[s:STATEMENT]->(object)
WHERE coalesce(s.origin, '') <> 'imported' AND any(id IN s.sources WHERE $successors[id] IS NOT NULL)
WITH subject, object, s, [id IN s.sources | coalesce($successors[id], id)] AS named
WITH subject, object, s, reduce(kept = [], id IN named | CASE WHEN id IN kept + '' THEN kept ELSE kept + id END) AS sources
WITH subject, object, s, sources, s.support - size(s.sources) + size(sources) AS support
SET s.weight = s.weight * support / s.support
SET s.support = support, s.sources = sources, subject._statement = ''
WITH s, support, CASE WHEN s.origin IS NULL AND (subject:Phrase OR object:Phrase) THEN $minSupport ELSE 1 END AS least
WHERE support < least
DELETE s;

// name: amend_rules
MATCH (r:Rule {basis: 'indexing'})
WHERE any(id IN r.examples + r.counterExamples WHERE $successors[id] IS NOT NULL)
SET r.examples = reduce(kept = [], id IN [old IN r.examples | coalesce($successors[old], old)] |
        CASE WHEN id IN kept + '' THEN kept ELSE kept + id END),
    r.counterExamples = reduce(kept = [], id IN [old IN r.counterExamples | coalesce($successors[old], old)] |
        CASE WHEN id IN kept + '' THEN kept ELSE kept + id END),
    r._digest = '';

// name: citing
MATCH (a:Article) WHERE any(id IN a._neighbours WHERE $successors[id] IS NOT NULL)
RETURN a.id;

// name: amend_neighbours
UNWIND $ids AS articleId
MATCH (a:Article {id: articleId})
SET a._neighbours = reduce(kept = [], id IN [old IN a._neighbours | coalesce($successors[old], old)] |
        CASE WHEN id IN kept + '' THEN kept ELSE kept + id END),
    a._annotated_with = ''
WITH a
MATCH (a)-[s:ANNOTATED_WITH]->() WHERE any(id IN s.neighbours WHERE $successors[id] IS NOT NULL)
SET s.neighbours = reduce(kept = [], id IN [old IN s.neighbours | coalesce($successors[old], old)] |
        CASE WHEN id IN kept + '' THEN kept ELSE kept + id END);

// name: lacking_related
// A digest ends in the number of edges that were written.
MATCH (a:Article) WHERE NOT a._related_to ENDS WITH ':' + toString(COUNT { (a)-[:RELATED_TO]->() })
RETURN a.id AS id
UNION
MATCH (:Duplicate)<-[:RELATED_TO]-(a)
RETURN a.id AS id;
