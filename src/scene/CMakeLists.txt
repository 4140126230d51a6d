voxlume_layer(scene voxlume_base)
