voxlume_layer(base fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})
