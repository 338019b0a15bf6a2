configure_file(zygoted.socket zygoted.socket COPYONLY)
configure_file(zygoted.service.in zygoted.service @ONLY)
