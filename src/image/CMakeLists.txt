option(MOTIFIND_LINK_CODECS
  "Link libvips and libheif, instead of loading each when a file first needs it" OFF)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET
  lcms2 libdeflate libjpeg libjxl>=0.7 libraw_r libtiff-4>=4.5 libwebp libwebpdemux spng)
# LibRaw's file passes on -fopenmp, though the library links OpenMP itself; clang may lack its own.
get_target_property(codec_link_options PkgConfig::codecs INTERFACE_LINK_OPTIONS)
if(codec_link_options)
  list(REMOVE_ITEM codec_link_options -fopenmp)
  set_target_properties(PkgConfig::codecs PROPERTIES INTERFACE_LINK_OPTIONS "${codec_link_options}")
endif()
pkg_check_modules(lazy_codecs REQUIRED IMPORTED_TARGET libheif>=1.13 vips>=8.12)

motifind_module(image
  SOURCES
    bitmap.cpp bmp.cpp canvas.cpp colour.cpp deep_kernels.cpp encode.cpp filter.cpp format.cpp
    heif.cpp heif_boxes.cpp jpeg.cpp jpeg_scans.cpp jxl.cpp kernels.cpp levels.cpp pixel_arrays.cpp
    png.cpp png_rows.cpp pnm.cpp raw.cpp reading.cpp resampler.cpp size.cpp sun_raster.cpp
    tags.cpp tga.cpp tiff.cpp tiff_file.cpp tiff_rows.cpp transform.cpp vips.cpp webp.cpp
  USES base
  LINKS PkgConfig::highway PkgConfig::codecs ${CMAKE_DL_LIBS}
  TESTS colour_test.cpp kernels_test.cpp pixel_arrays_test.cpp reading_test.cpp transform_test.cpp
  TEST_LINKS PkgConfig::codecs)

if(MOTIFIND_LINK_CODECS OR APPLE)
  target_link_libraries(motifind_image PRIVATE PkgConfig::lazy_codecs)
  target_compile_definitions(motifind_image PRIVATE MOTIFIND_LINK_CODECS)
else()
  target_include_directories(motifind_image SYSTEM PRIVATE ${lazy_codecs_INCLUDE_DIRS})
endif()
