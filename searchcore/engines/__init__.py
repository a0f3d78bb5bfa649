"""The engines. A file is one algorithm: its public function, and the one loop that both back ends run."""
