# An ordinary clang project, for the walk through in getting-started.md.
CXX = clang++-22
ARCH = sm_90
CUDA = /usr/local/cuda

app: tune.o
	$(CXX) $^ -o $@ -L$(CUDA)/lib64 -lcudart_static

tune.o: ../tune.cu
	$(CXX) -O3 --offload-arch=$(ARCH) -c $< -o $@

clean:
	rm -f app tune.o
