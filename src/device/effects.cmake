# The passes that follow lighting.
voxlume_add_passes(voxlume_device ../kernel/post/transfer.cpp split_channels join_channels copy_channels fill_channel)
voxlume_add_passes(voxlume_device ../kernel/post/film.cpp map_tones encode map_tones_and_encode grade add_grain)
voxlume_add_passes(voxlume_device ../kernel/post/lens.cpp halve add_doubled part_colors)
voxlume_add_passes(voxlume_device ../kernel/post/motion_blur.cpp find_streaks spread_streaks gather_streaks)
voxlume_add_passes(voxlume_device ../kernel/post/depth_of_field.cpp
  find_circles bound_circles spread_bounds merge_circles gather_circles)
