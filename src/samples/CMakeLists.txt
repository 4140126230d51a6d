voxlume_layer(samples voxlume)
