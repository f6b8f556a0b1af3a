"""Read an article's annotations with py2neo (pip install py2neo).

python examples/read_with_py2neo.py ARTICLE_ID
"""

import sys

from py2neo import Graph

from kb import KnowledgeBase

login = KnowledgeBase().login()
graph = Graph(login.uri, auth=(login.user, login.password), name=login.database)
articles = graph.nodes.match("Article")
article = articles.where(id=sys.argv[1]).first() or articles.where(localId=sys.argv[1]).first()
if article is None:
    sys.exit(f"No article {sys.argv[1]}")
for edge in sorted(graph.match([article], "ANNOTATED_WITH"), key=lambda edge: edge["rank"]):
    print(f"{edge['score']:.2f}", edge.end_node["name"], "; ".join(edge["matches"]), sep="\t")
