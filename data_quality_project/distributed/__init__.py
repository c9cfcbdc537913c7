"""Tables that lie in parts on a shared disk, and the Dask workers that go through them."""
