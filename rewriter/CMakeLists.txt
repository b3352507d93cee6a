find_package(PkgConfig REQUIRED)
pkg_check_modules(PLUMBING REQUIRED IMPORTED_TARGET glib-2.0 jansson yaml-0.1 libxxhash libpcre2-8)

set(rules ${PROJECT_SOURCE_DIR}/rules)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ${rules}/*.c)
list(FILTER sources EXCLUDE REGEX "/rewriter/frontend/worker/|/rewriter/cli/main\\.c$|/rules/support/")

add_library(clm_rewriter STATIC ${sources})
target_include_directories(clm_rewriter PUBLIC . ${rules})
target_compile_definitions(clm_rewriter PUBLIC _GNU_SOURCE PCRE2_CODE_UNIT_WIDTH=8
                           CLMIGRATE_VERSION="${PROJECT_VERSION}" CLMIGRATE_PARTS="${CLMIGRATE_PARTS}")
target_link_libraries(clm_rewriter PUBLIC PkgConfig::PLUMBING)

add_executable(clmigrate cli/main.c)
target_link_libraries(clmigrate PRIVATE clm_rewriter)
set_target_properties(clmigrate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS clmigrate DESTINATION bin)

add_folders(frontend/worker)
file(GLOB support CONFIGURE_DEPENDS ${rules}/support/CMakeLists.txt)
if(support)
    add_subdirectory(${rules}/support support)
    target_link_libraries(clm_rewriter PUBLIC clm_support)
endif()
