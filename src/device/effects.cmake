# The passes that follow lighting.
voxlume_add_passes(voxlume_device ../kernel/post/transfer.cpp split_channels join_channels copy_channels fill_channel)
voxlume_add_passes(voxlume_device ../kernel/post/film.cpp map_tones encode map_tones_and_encode grade add_grain)
