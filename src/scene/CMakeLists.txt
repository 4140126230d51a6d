voxlume_layer(scene voxlume_params)
