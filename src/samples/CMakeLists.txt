voxlume_layer(samples voxlume)

# A saved world holds only its edits, so a seed must give the same land on every processor.
set_source_files_properties(world/terrain.cpp world/scenery.cpp world/outlook.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
