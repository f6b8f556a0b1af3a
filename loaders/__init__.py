"""Files and NCBI services to streams of plain records. Knows no database."""
