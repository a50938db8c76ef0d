# "make install" installs among Coq's own libraries, and "make install INTO=/some/folder" in that folder.

ifdef INTO
places = COQLIBINSTALL="$(INTO)/coq" COQPLUGININSTALL="$(INTO)/ocaml"
endif

all clean install uninstall: Makefile.coq
	$(MAKE) -f Makefile.coq $@ $(places)

install: all

Makefile.coq: _CoqProject
	coq_makefile -f _CoqProject -o $@

.PHONY: all clean install uninstall
