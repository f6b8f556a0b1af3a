// Rules about a heading, on either side.
WITH "Rats" AS heading  // a heading's name or id
MATCH (h:Heading) WHERE h.name = heading OR h.id = heading
MATCH (h)<-[side:IF|THEN]-(r:Rule)
RETURN DISTINCT r.text AS rule, type(side) AS side, r.basis AS basis, r.confidence AS confidence,
       r.classicalConfidence AS classicalConfidence, r.rows AS rows
ORDER BY side, rows DESC, confidence DESC, rule LIMIT 50
