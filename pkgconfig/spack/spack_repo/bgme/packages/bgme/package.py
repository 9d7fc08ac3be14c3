"""spack repo add pkgconfig/spack/spack_repo/bgme && spack install bgme"""

from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.meson import MesonPackage

FEATURES = ("cuda", "hdf5", "lhapdf", "mpi", "openmp")


class Bgme(MesonPackage):
    """Tree-level squared matrix elements for particle physics."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("cuda", default=False, description="Build the CUDA back end")
    variant("hdf5", default=False, description="Write and read LHEH5 files")
    variant("lhapdf", default=True, description="Link to LHAPDF, for proton beams")
    variant("mpi", default=False, description="Share a run among MPI ranks")
    variant("openmp", default=True, description="Support threads=N")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("meson@0.61:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3.9:", type=("build", "run"))
    depends_on("zlib-api")
    depends_on("cuda@11.8:", when="+cuda")
    depends_on("hdf5@1.10.2:", when="+hdf5")
    depends_on("lhapdf@6.2:", when="+lhapdf")
    depends_on("mpi", when="+mpi")

    def meson_args(self) -> list[str]:
        return ["-Dtests=false", "-Dsherpa=disabled", "-Dzlib=enabled"] + [
            f"-D{name}={'enabled' if self.spec.satisfies(f'+{name}') else 'disabled'}"
            for name in FEATURES
        ]
