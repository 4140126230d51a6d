voxlume_layer(accel voxlume_base)
