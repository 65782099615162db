# engine.inc and aes_hook.inc are only for mote/amalgamate.
lib_sources += files('channel.c', 'ieee802154.c', 'native.c', 'tinysec.c')
