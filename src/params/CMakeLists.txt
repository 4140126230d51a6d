voxlume_layer(params voxlume_base)
