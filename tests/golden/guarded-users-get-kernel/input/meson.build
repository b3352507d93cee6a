rows = shared_library('rows', 'rows.c')
