# Neither rule escapes a backslash or a quote, and the second drops the line ends.
lines.inc: lines.cl
	sed 's/.*/"&\\n"/' $< > $@
joined.inc: joined.cl
	sed 's/.*/"&"/' $< > $@
