# What Histolens is built with. ./run and ./check install it.
name: histolens
channels:
  - conda-forge
dependencies:
  - gxx_linux-64 16.*
  - cmake 4.4.*
  - ninja 1.13.*
  - ccache 4.14.*
  - mold 2.*
  - qt6-main 6.12.*
  - openslide 4.0.*
  # The newest release that is built without MKL, which cannot ship with a GPL program.
  - libtorch 2.13.* cpu_generic*
  - onednn 3.13.*
  - libopencv 5.0.*
  - libtiff 4.7.*
  - libjpeg-turbo 3.2.*
  - lcms2 2.19.*
  - libpng 1.6.*
  - zlib 1.*
  - cli11 2.7.*
  - geos 3.14.*
  - rapidjson
  - pugixml 1.15.*
  - libarchive 3.8.*
  - zstd 1.5.*
  - highfive 3.3.*
  - rapidcheck
