voxlume_layer(base fmt::fmt TBB::tbb)
